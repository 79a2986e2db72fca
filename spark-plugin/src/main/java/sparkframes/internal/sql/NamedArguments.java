package sparkframes.internal.sql;

import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.NamedArgumentExpression;
import org.apache.spark.sql.catalyst.expressions.RuntimeReplaceable;
import org.jspecify.annotations.Nullable;

/** Gives every argument of a call its name. Names ignore case and underscores. */
public final class NamedArguments {
  private NamedArguments() {}

  /**
   * The arguments in the order given. One that matches a parameter has that parameter's spelling;
   * any other keeps its own.
   */
  public static Map<String, Expression> of(
      String function, List<String> parameters, List<Expression> arguments) {
    Map<String, Expression> byName = new LinkedHashMap<>();
    boolean sawName = false;
    for (Expression argument : arguments) {
      if (argument instanceof NamedArgumentExpression named) {
        sawName = true;
        String name = find(parameters, named.key()).orElse(named.key());
        if (find(byName.keySet(), name).isPresent()) {
          throw AnalysisErrors.invalid(function, name + " is given twice");
        }
        byName.put(name, foldable(named.value()));
      } else if (sawName) {
        throw AnalysisErrors.invalid(function, "an argument without a name follows a named one");
      } else if (byName.size() == parameters.size()) {
        throw AnalysisErrors.invalid(
            function,
            "too many arguments without a name; it takes " + String.join(", ", parameters));
      } else {
        byName.put(parameters.get(byName.size()), foldable(argument));
      }
    }
    return byName;
  }

  /** One argument for each parameter, or null where it is left out. Other names are errors. */
  public static List<@Nullable Expression> inOrder(
      String function, List<String> parameters, List<Expression> arguments) {
    Map<String, Expression> byName = of(function, parameters, arguments);
    for (String name : byName.keySet()) {
      if (!parameters.contains(name)) {
        throw AnalysisErrors.invalid(
            function,
            "there is no argument named %s; it takes %s"
                .formatted(name, String.join(", ", parameters)));
      }
    }
    return parameters.stream().map(byName::get).toList();
  }

  /** The spelling that {@code names} has for a name. */
  public static Optional<String> find(Collection<String> names, String name) {
    return names.stream().filter(known -> plain(known).equals(plain(name))).findFirst();
  }

  /** Functions such as {@code nvl} are constant only once the optimizer has replaced them. */
  private static Expression foldable(Expression argument) {
    Expression replaced = replaced(argument);
    return replaced.foldable() ? replaced : argument;
  }

  private static Expression replaced(Expression expression) {
    return expression instanceof RuntimeReplaceable placeholder
        ? replaced(placeholder.replacement())
        : expression.mapChildren(NamedArguments::replaced);
  }

  private static String plain(String name) {
    return name.replace("_", "").toLowerCase(Locale.ROOT);
  }
}
