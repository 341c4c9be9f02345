/**
 * Hive's metastore, over Thrift and without Hive's classes. Read {@code HiveMetastore}, then {@code HiveTable} for what it stores,
 * and {@code ThriftClient} for how it is reached.
 */
package dev.skiff.storage.catalog.hive;
