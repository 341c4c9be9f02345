/**
 * Data files of CSV or JSON: a record on each line, compressed as a whole. They hold neither a schema nor a count of rows.
 * Their dialects are Paimon's, and a value that Paimon would not read back as it was is refused.
 */
package dev.skiff.storage.format.text;
