package dev.skiff.sql.transfer.csv;

import java.util.List;

/**
 * Where the table is in a CSV file.
 *
 * @param headerLine the line of the header, or 0 if there is none; the data comes after it
 * @param names a name for each field of a record; empty for a field that has none
 * @param spaced whether a space follows each delimiter, as the header shows; that space is then no part of a value
 */
public record CsvShape(char delimiter, long headerLine, List<String> names, boolean spaced) {}
