/**
 * Turns SQL text into a {@code Statement}. Queries and expressions are read by Calcite's grammar, as patched in
 * {@code src/main/codegen}, and become Calcite's nodes; all other statements, types, literals and the special forms of
 * functions are read by hand from the same tokens. Read in this order:
 *
 * <ol>
 *   <li>This package: {@code Statement}, the entry {@code SqlParser}, and the cursor {@code Tokens}.
 *   <li>{@code lexer}: text to tokens.
 *   <li>{@code statement}: every statement but a query.
 *   <li>{@code query}: the parts of a query that the grammar leaves to us, through {@code GrammarExtension}.
 *   <li>{@code dialect}: what Spark's and Flink's SQL mean, which is put into the parse tree as that is made.
 * </ol>
 *
 * <p>The build writes {@code generated} from the grammar.
 */
package dev.skiff.sql.parser;
