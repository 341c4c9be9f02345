/**
 * Tables whose partitions come from several branches. A {@code LayeredRelation} takes each partition from the first {@code Layer}
 * that has it: a branch, or the chain of two. A layer shows its files as a state of their own, which the usual readers then read.
 */
package dev.skiff.storage.read.branch;
