package io.namedlocks.benchmarks;

import java.util.Arrays;
import java.util.Locale;
import java.util.stream.Collectors;

/** A Markdown table, printed row by row as results come in. */
final class Table {
    Table(String title, String... columns) {
        System.out.println("\n### " + title + "\n");
        row((Object[]) columns);
        System.out.println("|---" + "|--:".repeat(columns.length - 1) + "|");
    }

    void row(Object... cells) {
        System.out.println(Arrays.stream(cells).map(Table::text).collect(Collectors.joining(" | ", "| ", " |")));
    }

    /** Numbers get three significant digits. */
    private static String text(Object cell) {
        return cell instanceof Double number
                ? String.format(Locale.ROOT, number >= 100 ? "%,.0f" : number >= 10 ? "%.1f" : "%.2f", number)
                : cell.toString();
    }
}
