/**
 * The names of databases, tables and views: what every catalog does, and the checks that all share. Read
 * {@code Catalog} first, then {@code Catalogs}, which chooses the kind, and then {@code files}, the catalog that is a
 * folder.
 */
package dev.skiff.storage.catalog;
