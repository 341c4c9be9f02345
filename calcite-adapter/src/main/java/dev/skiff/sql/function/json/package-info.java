/** The functions that read and write JSON text. */
package dev.skiff.sql.function.json;
