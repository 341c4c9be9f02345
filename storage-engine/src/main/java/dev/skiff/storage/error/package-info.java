/** The one exception type of the engine, and the codes that classify it. */
package dev.skiff.storage.error;
