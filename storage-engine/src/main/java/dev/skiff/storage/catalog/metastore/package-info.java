/**
 * Catalogs that only list tables, whose schemas and snapshots stay files: what {@code jdbc} and {@code hive} share. Read
 * {@code Metastore}, {@code MetastoreCatalog}, {@code MetastoreHistory}, and then {@code CatalogLock}.
 */
package dev.skiff.storage.catalog.metastore;
