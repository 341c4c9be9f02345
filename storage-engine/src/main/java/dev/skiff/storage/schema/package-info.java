/**
 * What a table is, apart from its rows: its name, columns, keys and options, how they may change, which of Paimon's
 * features Skiff refuses, and the names of the table's files.
 */
package dev.skiff.storage.schema;
