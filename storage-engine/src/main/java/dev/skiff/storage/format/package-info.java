/** What the engine asks of a data file, whatever its format. The formats know nothing about tables. */
package dev.skiff.storage.format;
