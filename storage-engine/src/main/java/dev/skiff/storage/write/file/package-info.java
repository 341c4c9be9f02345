/** Writes rows to files of the target size, with the statistics that manifests hold. */
@NullMarked
package dev.skiff.storage.write.file;

import org.jspecify.annotations.NullMarked;
