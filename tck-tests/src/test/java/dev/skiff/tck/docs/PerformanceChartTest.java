package dev.skiff.tck.docs;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

/** Draws the chart from the page's first table, so that each ratio is written down only once. */
class PerformanceChartTest {
    private static final Path PAGE = Path.of("..", "docs", "performance.md");
    private static final Path CHART = PAGE.resolveSibling("performance.svg");
    private static final Pattern ROW = Pattern.compile("\\| `([a-z-]+)` \\|[^|]+\\| ([^|]+) \\| ([\\d.]+) \\|.*");
    private static final List<Double> TICKS = List.of(0.25, 0.5, 1.0, 2.0, 4.0, 8.0, 16.0, 32.0, 64.0);
    private static final int WIDTH = 760;
    private static final int LABEL_WIDTH = 250;
    private static final int PIXELS_PER_DOUBLING = 56;
    private static final int TOP = 40;
    private static final int ROW_HEIGHT = 26;

    private record Bar(String workload, String peer, double ratio) {}

    @Test
    void theChartShowsThePagesRatios() throws IOException {
        List<Bar> bars = Files.readAllLines(PAGE).stream()
                .dropWhile(line -> !line.startsWith("|"))
                .takeWhile(line -> line.startsWith("|"))
                .map(ROW::matcher)
                .filter(Matcher::matches)
                .map(row -> new Bar(row.group(1), row.group(2), Double.parseDouble(row.group(3))))
                .toList();
        assertThat(bars).isNotEmpty();
        String chart = draw(bars);
        if (System.getProperty("regenerate") != null) {
            Files.writeString(CHART, chart);
        }
        assertThat(Files.readString(CHART))
                .as("docs/performance.svg is stale. Run this test with -Dregenerate")
                .isEqualToNormalizingNewlines(chart);
    }

    private static String draw(List<Bar> bars) {
        int bottom = TOP + bars.size() * ROW_HEIGHT;
        StringBuilder svg = new StringBuilder(format("""
                <svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%d" font-family="sans-serif" font-size="13">
                <rect width="100%%" height="100%%" fill="white"/>
                <text x="%d" y="24" font-weight="bold">Skiff's speed as a multiple of the peer's</text>
                """, WIDTH, bottom + 30, LABEL_WIDTH));
        for (double tick : TICKS) {
            svg.append(format(
                    """
                    <path d="M%1$d %2$dV%3$d" stroke="%4$s"/><text x="%1$d" y="%5$d" text-anchor="middle">%6$s×</text>
                    """,
                    x(tick),
                    TOP,
                    bottom,
                    tick == 1 ? "black" : "#ddd",
                    bottom + 18,
                    String.valueOf(tick).replace(".0", "")));
        }
        for (int i = 0; i < bars.size(); i++) {
            Bar bar = bars.get(i);
            int middle = TOP + i * ROW_HEIGHT + ROW_HEIGHT / 2;
            svg.append(format(
                    """
                    <text x="12" y="%1$d">%2$s</text><text x="100" y="%1$d" fill="#666">%3$s</text>
                    <path d="M%4$d %5$dH%6$d" stroke="%7$s" stroke-width="16"/>
                    """,
                    middle + 4,
                    bar.workload(),
                    bar.peer(),
                    x(1),
                    middle,
                    x(bar.ratio()),
                    bar.ratio() < 1 ? "#d9822b" : "#2b6cb0"));
        }
        return svg + "</svg>\n";
    }

    private static long x(double ratio) {
        return LABEL_WIDTH + Math.round(PIXELS_PER_DOUBLING * Math.log(ratio / TICKS.get(0)) / Math.log(2));
    }

    private static String format(String template, Object... values) {
        return String.format(Locale.ROOT, template, values);
    }
}
