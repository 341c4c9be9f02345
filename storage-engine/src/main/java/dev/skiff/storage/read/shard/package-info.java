/** Cuts one bucket into ranges of keys, for several cores or several machines. */
package dev.skiff.storage.read.shard;
