/** A warehouse as Paimon's file system catalog lays it out: databases, tables, and Skiff's views beside them. */
package dev.skiff.storage.catalog;
