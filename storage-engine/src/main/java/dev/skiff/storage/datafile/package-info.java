/** Finds the format of a data file by name. */
package dev.skiff.storage.datafile;
