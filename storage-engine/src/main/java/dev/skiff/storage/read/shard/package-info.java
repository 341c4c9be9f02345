/** Cuts one bucket into ranges of keys, for several cores or several machines. */
@NullMarked
package dev.skiff.storage.read.shard;

import org.jspecify.annotations.NullMarked;
