/** The functions that give a row its bucket in a table with a fixed number of them. */
package dev.skiff.storage.bucket;
