package dev.skiff.sql.parser;

import dev.skiff.sql.transfer.load.OnError;
import org.jspecify.annotations.Nullable;

/**
 * What a COPY INTO a table says of its files.
 *
 * @param pattern a regular expression for their names
 * @param force whether those that the table remembers are loaded again
 */
public record LoadClauses(FileFormatClause format, @Nullable String pattern, boolean force, OnError onError) {}
