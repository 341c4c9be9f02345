/** Paimon's binary row: the form of partitions, keys and statistics in manifests, and the input of its bucket hash. */
package dev.skiff.storage.row;
