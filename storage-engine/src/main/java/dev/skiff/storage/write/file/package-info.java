/** Writes rows to files of the target size, with the statistics that manifests hold. */
package dev.skiff.storage.write.file;
