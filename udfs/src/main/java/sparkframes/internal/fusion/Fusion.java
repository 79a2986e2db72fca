package sparkframes.internal.fusion;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import sparkframes.internal.function.Node;
import sparkframes.internal.ops.pixel.PipelineFunction;

/** Joins nested calls of {@link PipelineFunction}s, so that frames between them are not stored. */
public final class Fusion {
  /** For each distinct node, how many distinct calls could take it into their chains. */
  private final Map<Node, Integer> chainReaders = new HashMap<>();

  /** Nodes whose values are needed as such: outputs, and arguments of other functions. */
  private final Set<Node> needed = new HashSet<>();

  private final Set<Node> visited = new HashSet<>();
  private final Map<Node, Node> rewritten = new HashMap<>();

  private Fusion() {}

  /**
   * Expressions with the same values, in the same order. A frame that is computed anyway, or that
   * is costly and read twice, stays a node of its own.
   */
  public static List<Node> rewrite(List<Node> outputs) {
    Fusion fusion = new Fusion();
    fusion.needed.addAll(outputs);
    outputs.forEach(fusion::countReaders);
    return outputs.stream().map(fusion::fuse).toList();
  }

  private void countReaders(Node node) {
    if (!(node instanceof Node.Call call) || !visited.add(node)) {
      return;
    }
    for (int position = 0; position < call.arguments().size(); position++) {
      Node argument = call.arguments().get(position);
      if (position == 0 && call.function() instanceof PipelineFunction) {
        chainReaders.merge(argument, 1, Integer::sum);
      } else {
        needed.add(argument);
      }
      countReaders(argument);
    }
  }

  private Node fuse(Node node) {
    if (!(node instanceof Node.Call call)) {
      return node;
    }
    Node result = rewritten.get(node);
    if (result == null) {
      result = fuseCall(call);
      rewritten.put(node, result);
    }
    return result;
  }

  private Node fuseCall(Node.Call call) {
    List<Node> arguments = call.arguments().stream().map(this::fuse).toList();
    if (call.function() instanceof PipelineFunction outer
        && arguments.get(0) instanceof Node.Call before
        && before.function() instanceof PipelineFunction inner
        && canAbsorb(call.arguments().get(0), inner)) {
      List<PipelineFunction> steps =
          new ArrayList<>(inner instanceof FusedChain chain ? chain.steps() : List.of(inner));
      steps.add(outer);
      List<Node> joined = new ArrayList<>(before.arguments());
      joined.addAll(arguments.subList(1, arguments.size()));
      return new Node.Call(new FusedChain(steps), List.copyOf(joined));
    }
    return new Node.Call(call.function(), arguments);
  }

  /** Converting or cropping again as each reader goes is cheaper than storing the result. */
  private boolean canAbsorb(Node node, PipelineFunction function) {
    return !needed.contains(node)
        && (chainReaders.getOrDefault(node, 0) == 1 || !function.storesResult());
  }
}
