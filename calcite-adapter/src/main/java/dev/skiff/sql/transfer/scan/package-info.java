/**
 * Files as tables, for {@code read_csv}, {@code read_json} and {@code read_parquet}. A {@code Survey} of the files finds their columns,
 * and a {@code FilesRelation} scans them, with the columns that their paths give. {@code GuessedTypes} spares a load of CSV or JSON
 * the survey.
 */
package dev.skiff.sql.transfer.scan;
