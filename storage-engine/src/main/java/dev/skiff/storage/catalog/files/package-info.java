/** The catalog that is a folder: databases and tables are folders in it, as for Paimon's file system catalog. */
package dev.skiff.storage.catalog.files;
