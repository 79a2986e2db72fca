package sparkframes.internal.decode;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayDeque;
import java.util.Deque;
import org.junit.jupiter.api.Test;
import sparkframes.internal.memory.Resource;

class SpareCoresTest {
  private double idleCores;
  private long nanos;
  private final SpareCores cores = new SpareCores(() -> idleCores, () -> nanos);
  private final Deque<Resource> loans = new ArrayDeque<>();

  @Test
  void allIdleCoresButOneAreLent() {
    assertThat(borrowAll()).as("before any measurement").isZero();
    measure(6);
    assertThat(borrowAll()).isEqualTo(5);
    loans.pop().close();
    assertThat(borrowAll()).isOne();
  }

  @Test
  void coresThatBorrowersLeaveIdleAreLentAgain() {
    measure(6);
    borrowAll();
    measure(3);
    assertThat(borrowAll()).isEqualTo(2);
  }

  @Test
  void otherWorkGetsTheCoresBack() {
    measure(6);
    borrowAll();
    for (int stillLent = 4; stillLent >= 0; stillLent--) {
      measure(0);
      loans.forEach(Resource::close);
      loans.clear();
      assertThat(borrowAll()).isEqualTo(stillLent);
    }
  }

  private void measure(double idle) {
    idleCores = idle;
    nanos += 1_000_000_000;
  }

  private int borrowAll() {
    int before = loans.size();
    for (var loan = cores.borrow(1); loan.isPresent(); loan = cores.borrow(1)) {
      loans.push(loan.get());
    }
    return loans.size() - before;
  }
}
