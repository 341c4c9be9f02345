/**
 * Turns SQL text into a {@link dev.skiff.sql.parser.Statement}. Queries and expressions are read by Calcite's grammar,
 * as patched in {@code src/main/codegen}, and become Calcite's nodes; all other statements, types, literals and the
 * special forms of functions are read by hand from the same tokens.
 */
package dev.skiff.sql.parser;
