package dev.skiff.sql.parser;

import java.util.List;
import java.util.Map;

/**
 * The FILE_FORMAT of a COPY INTO. The type and the names of the options are in upper case.
 *
 * @param options each with its value, or with the values of a list such as {@code NULL_IF = ('a', 'b')}
 */
public record FileFormatClause(String type, Map<String, List<String>> options) {}
