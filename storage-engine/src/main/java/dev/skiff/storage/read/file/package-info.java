/**
 * The records of one data file under the table's schema ({@code FileCursor}), and the raw read of files one after
 * another ({@code RawReader}).
 */
package dev.skiff.storage.read.file;
