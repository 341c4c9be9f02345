/** The one exception type of the engine, the codes that classify it, and the secrets that it must not show. */
package dev.skiff.storage.error;
