package sparkframes.testing;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.Arrays;
import sparkframes.internal.command.Main;

/** One run of the {@code spark-frames} command, inside this JVM and on its shared Spark. */
public record CommandRun(int status, String out, String err) {
  public static CommandRun of(Object... arguments) {
    TestSpark.shared();
    StringWriter out = new StringWriter();
    StringWriter err = new StringWriter();
    String[] texts = Arrays.stream(arguments).map(String::valueOf).toArray(String[]::new);
    int status = Main.run(new PrintWriter(out), new PrintWriter(err), texts);
    return new CommandRun(status, out.toString(), err.toString());
  }
}
