/**
 * How the records of one key become one row: Paimon's merge engines, applied a column at a time. Nothing here does I/O,
 * so flushes, reads and compactions all fold by the same code.
 */
package dev.skiff.storage.merge;
