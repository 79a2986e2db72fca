package sparkframes.internal.command.report;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;

/** A line chart in SVG. */
final class Chart {
  record Point(double x, double y) {}

  /** A series of one point is drawn as a dot. */
  record Series(String name, String color, List<Point> points) {}

  private static final int WIDTH = 960;
  private static final int HEIGHT = 320;
  private static final int LEFT = 64;
  private static final int RIGHT = WIDTH - 24;
  private static final int TOP = 12;
  private static final int BOTTOM = HEIGHT - 46;

  private final Axis horizontal;
  private final Axis vertical;
  private final List<Html> shapes = new ArrayList<>();

  private Chart(List<Series> all) {
    List<Point> points = all.stream().flatMap(series -> finite(series).stream()).toList();
    horizontal = Axis.around(points.stream().mapToDouble(Point::x).summaryStatistics());
    vertical = Axis.around(points.stream().mapToDouble(Point::y).summaryStatistics());
  }

  static Html draw(String xLabel, String yLabel, List<Series> all) {
    Chart chart = new Chart(all);
    chart.drawAxes(xLabel, yLabel);
    all.forEach(chart::drawSeries);
    return Html.of(
        "<svg viewBox=\"0 0 %d %d\" role=\"img\" aria-label=\"%s against %s\">%s</svg>",
        WIDTH, HEIGHT, yLabel, xLabel, Html.join(chart.shapes));
  }

  private void drawAxes(String xLabel, String yLabel) {
    for (BigDecimal tick : vertical.ticks()) {
      double y = y(tick.doubleValue());
      shapes.add(Html.of("<path class=\"grid\" d=\"M%d %.1fH%d\"/>", LEFT, y, RIGHT));
      label(LEFT - 8, y + 4, "end", tick.toPlainString());
    }
    for (BigDecimal tick : horizontal.ticks()) {
      label(x(tick.doubleValue()), BOTTOM + 18, "middle", tick.toPlainString());
    }
    label((LEFT + RIGHT) / 2.0, HEIGHT - 6, "middle", xLabel);
    shapes.add(
        Html.of(
            "<text transform=\"translate(14 %d) rotate(-90)\" text-anchor=\"middle\">%s</text>",
            (TOP + BOTTOM) / 2, yLabel));
  }

  private void drawSeries(Series series) {
    List<Point> points = thinned(finite(series));
    if (points.size() == 1) {
      shapes.add(
          Html.of(
              "<circle cx=\"%.1f\" cy=\"%.1f\" r=\"6\" fill=\"%s\"><title>%s</title></circle>",
              x(points.get(0).x), y(points.get(0).y), series.color, series.name));
      return;
    }
    String corners =
        points.stream()
            .map(point -> String.format(Locale.ROOT, "%.1f,%.1f", x(point.x), y(point.y)))
            .collect(Collectors.joining(" "));
    shapes.add(
        Html.of(
            "<polyline stroke=\"%s\" points=\"%s\"><title>%s</title></polyline>",
            series.color, corners, series.name));
  }

  /** Keeps each pixel column's lowest and highest point, so that no dip is lost in a long video. */
  private static List<Point> thinned(List<Point> points) {
    int perColumn = points.size() / (RIGHT - LEFT);
    if (perColumn < 3) {
      return points;
    }
    List<Point> kept = new ArrayList<>();
    for (int start = 0; start < points.size(); start += perColumn) {
      List<Point> column = points.subList(start, Math.min(points.size(), start + perColumn));
      kept.add(column.stream().min(Comparator.comparingDouble(Point::y)).orElseThrow());
      kept.add(column.stream().max(Comparator.comparingDouble(Point::y)).orElseThrow());
    }
    kept.sort(Comparator.comparingDouble(Point::x));
    return kept;
  }

  private static List<Point> finite(Series series) {
    return series.points.stream().filter(point -> Double.isFinite(point.y)).toList();
  }

  private void label(double x, double y, String anchor, String text) {
    shapes.add(
        Html.of("<text x=\"%.1f\" y=\"%.1f\" text-anchor=\"%s\">%s</text>", x, y, anchor, text));
  }

  private double x(double value) {
    return LEFT + horizontal.fraction(value) * (RIGHT - LEFT);
  }

  private double y(double value) {
    return BOTTOM - vertical.fraction(value) * (BOTTOM - TOP);
  }
}
