/** Fits a file's columns and values to a table's, and refuses what would be lost. */
package dev.skiff.sql.transfer.convert;
