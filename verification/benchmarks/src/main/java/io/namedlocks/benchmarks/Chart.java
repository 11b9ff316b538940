package io.namedlocks.benchmarks;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;

/** Draws the manual's chart from the manual's own tables, so that the two can't differ. */
final class Chart {
    private static final Path PAGE = Path.of("docs/performance.md");
    private static final Path IMAGE = Path.of("docs/images/performance.svg");
    private static final List<String> STORES = List.of("Redis", "PostgreSQL");
    private static final List<Load> LOADS = List.of(Load.ONE, Load.SPREAD, Load.HOT);
    private static final int COLUMN = 470;
    private static final int ROW = 20;
    private static final int PANEL = 9 * ROW;
    private static final int LABEL = 190;
    private static final int BAR = 210;

    private record Bar(String library, String figure) {
        double value() {
            return Double.parseDouble(figure.replace(",", ""));
        }
    }

    private Chart() {}

    static void draw() throws IOException {
        String page = Files.readString(PAGE);
        StringBuilder svg = new StringBuilder(String.format(
                "<svg xmlns='http://www.w3.org/2000/svg' width='%d' height='%d' font-family='sans-serif' font-size='12'>%n"
                        + "<rect width='100%%' height='100%%' fill='white'/>%n",
                COLUMN * STORES.size(), PANEL * LOADS.size()));
        for (String store : STORES) {
            for (Load load : LOADS) {
                panel(
                        svg,
                        store + ", " + load.name() + ": operations a second",
                        bars(page, store, load),
                        COLUMN * STORES.indexOf(store),
                        PANEL * LOADS.indexOf(load));
            }
        }
        Files.writeString(IMAGE, svg.append("</svg>\n"));
    }

    private static List<Bar> bars(String page, String store, Load load) {
        return page.lines()
                .dropWhile(line -> !line.equals("### " + store))
                .skip(1)
                .takeWhile(line -> !line.startsWith("#"))
                .map(line -> line.split(" ?\\| ?", -1))
                .filter(cells -> cells.length > 3 && cells[2].equals(load.name()))
                .map(cells -> new Bar(cells[1], cells[3]))
                .sorted(Comparator.comparingDouble(Bar::value).reversed())
                .toList();
    }

    private static void panel(StringBuilder svg, String title, List<Bar> bars, int x, int top) {
        int y = top + ROW;
        svg.append(String.format("<text x='%d' y='%d' font-weight='bold'>%s</text>%n", x + 10, y, title));
        for (Bar bar : bars) {
            y += ROW;
            long width = Math.round(BAR * bar.value() / bars.get(0).value());
            String colour = bar.library().equals(Contender.OURS) ? "#2447d0" : "#b4bccb";
            svg.append(String.format(
                            "<text x='%d' y='%d' text-anchor='end'>%s</text>", x + LABEL - 6, y, bar.library()))
                    .append(String.format(
                            "<rect x='%d' y='%d' width='%d' height='14' fill='%s'/>", x + LABEL, y - 11, width, colour))
                    .append(String.format("<text x='%d' y='%d'>%s</text>%n", x + LABEL + width + 6, y, bar.figure()));
        }
    }
}
