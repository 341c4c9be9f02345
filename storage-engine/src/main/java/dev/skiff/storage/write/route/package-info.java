/** Finds the bucket, and the partition, in which a key already lies or is to go. */
package dev.skiff.storage.write.route;
