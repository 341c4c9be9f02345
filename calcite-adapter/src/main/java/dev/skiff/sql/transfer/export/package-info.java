/** Writing rows to files: {@code FileExport} writes one, and {@code FolderExport} a folder of them, each in an {@code ExportFormat}. */
package dev.skiff.sql.transfer.export;
