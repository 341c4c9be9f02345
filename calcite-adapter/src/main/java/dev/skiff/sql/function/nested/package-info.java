/** The functions of arrays, maps and rows. */
package dev.skiff.sql.function.nested;
