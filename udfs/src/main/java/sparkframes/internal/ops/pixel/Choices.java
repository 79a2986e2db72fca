package sparkframes.internal.ops.pixel;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import sparkframes.internal.function.Arguments;

/** Arguments that name a constant of an enum, in any case. */
public final class Choices {
  private Choices() {}

  public static <E extends Enum<E>> E get(Arguments arguments, String name, Class<E> type) {
    String text = arguments.text(name);
    List<String> known = new ArrayList<>();
    for (E choice : type.getEnumConstants()) {
      if (choice.name().equalsIgnoreCase(text)) {
        return choice;
      }
      known.add("'" + choice.name().toLowerCase(Locale.ROOT) + "'");
    }
    String last = known.remove(known.size() - 1);
    throw arguments.invalid(
        name, "must be %s or %s, not '%s'".formatted(String.join(", ", known), last, text));
  }

  /** Refuses a wrong value, if the argument is known yet. */
  public static <E extends Enum<E>> void check(Arguments arguments, String name, Class<E> type) {
    if (arguments.has(name)) {
      get(arguments, name, type);
    }
  }
}
