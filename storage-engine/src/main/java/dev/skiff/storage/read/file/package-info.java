/** The records of one data file under the table's schema, and the raw read of files one after another. */
@NullMarked
package dev.skiff.storage.read.file;

import org.jspecify.annotations.NullMarked;
