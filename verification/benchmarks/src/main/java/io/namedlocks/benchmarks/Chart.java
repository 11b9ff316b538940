package io.namedlocks.benchmarks;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;

/** Draws the manual's chart from its first table, so that the two can't differ. A row there is a store, and a column a load. */
final class Chart {
    private static final Path PAGE = Path.of("docs/performance.md");
    private static final Path IMAGE = Path.of("docs/images/performance.svg");
    private static final int LOADS = 3;
    private static final int LABEL = 170;
    private static final int COLUMN = 240;
    private static final int BAR = 190;
    private static final int ROW = 26;

    private Chart() {}

    static void draw() throws IOException {
        List<List<String>> rows = Files.readAllLines(PAGE).stream()
                .dropWhile(line -> !line.startsWith("|"))
                .takeWhile(line -> line.startsWith("|"))
                .filter(line -> !line.startsWith("|-"))
                .map(line -> List.of(line.split(" ?\\| ?", -1)).subList(1, LOADS + 2))
                .toList();
        double unit = BAR
                / rows.stream()
                        .skip(1)
                        .flatMap(row -> row.stream().skip(1))
                        .mapToDouble(Double::parseDouble)
                        .max()
                        .orElseThrow();
        int bottom = ROW * rows.size() + 10;
        StringBuilder svg = new StringBuilder();
        add(
                svg,
                "<svg xmlns='http://www.w3.org/2000/svg' width='%d' height='%d' font-family='sans-serif' font-size='13'>",
                LABEL + LOADS * COLUMN,
                bottom + ROW);
        add(svg, "<rect width='100%%' height='100%%' fill='white'/>");
        for (int row = 1; row < rows.size(); row++) {
            add(
                    svg,
                    "<text x='%d' y='%d' text-anchor='end'>%s</text>",
                    LABEL - 10,
                    ROW * (row + 1),
                    rows.get(row).get(0));
        }
        for (int load = 1; load <= LOADS; load++) {
            int x = LABEL + (load - 1) * COLUMN;
            add(
                    svg,
                    "<text x='%d' y='%d' font-weight='bold'>%s</text>",
                    x,
                    ROW,
                    rows.get(0).get(load));
            for (int row = 1; row < rows.size(); row++) {
                String ratio = rows.get(row).get(load);
                double width = unit * Double.parseDouble(ratio);
                int y = ROW * (row + 1);
                add(svg, "<rect x='%d' y='%d' width='%.0f' height='16' fill='#2447d0'/>", x, y - 13, width);
                add(svg, "<text x='%.0f' y='%d'>%s×</text>", x + Math.max(width, unit) + 6, y, ratio);
            }
            add(svg, "<path d='M%.0f %dV%d' stroke='#e07b00' stroke-width='2'/>", x + unit, ROW + 8, bottom);
            add(svg, "<text x='%.0f' y='%d' fill='#9a5500'>the fastest peer</text>", x + unit - 2, bottom + 14);
        }
        Files.writeString(IMAGE, svg.append("</svg>\n"));
    }

    @SuppressWarnings("AnnotateFormatMethod") // that annotation's library is not on the class path
    private static void add(StringBuilder svg, String element, Object... values) {
        svg.append(String.format(Locale.ROOT, element, values)).append('\n');
    }
}
