/** The names of databases, tables and views: what every catalog does, and the checks that all share. */
package dev.skiff.storage.catalog;
