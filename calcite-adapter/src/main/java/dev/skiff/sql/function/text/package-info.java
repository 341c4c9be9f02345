/** The functions of strings and bytes, and patterns. */
package dev.skiff.sql.function.text;
