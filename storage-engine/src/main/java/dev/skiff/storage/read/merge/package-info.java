/** The merge read of overlapping runs. */
@NullMarked
package dev.skiff.storage.read.merge;

import org.jspecify.annotations.NullMarked;
