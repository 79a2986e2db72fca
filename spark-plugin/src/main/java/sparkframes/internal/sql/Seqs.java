package sparkframes.internal.sql;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import scala.collection.immutable.Seq;
import scala.jdk.javaapi.CollectionConverters;

/** Converts between Java's lists and Scala's. */
public final class Seqs {
  private Seqs() {}

  public static <T> Seq<T> seq(Collection<? extends T> items) {
    return CollectionConverters.asScala(new ArrayList<T>(items)).toList();
  }

  public static <T> List<T> list(scala.collection.Iterable<? extends T> items) {
    return new ArrayList<>(CollectionConverters.asJavaCollection(items));
  }
}
