/** Finds the bucket, and the partition, in which a key already lies or is to go. */
@NullMarked
package dev.skiff.storage.write.route;

import org.jspecify.annotations.NullMarked;
