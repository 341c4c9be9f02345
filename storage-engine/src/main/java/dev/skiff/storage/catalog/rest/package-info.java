/**
 * A catalog behind Paimon's REST protocol. The server has the names, the current schemas and the latest snapshots; the rest is
 * in the tables' folders. Start at {@link dev.skiff.storage.catalog.rest.RestLink}. {@code RestClient} makes the requests,
 * {@code RestCatalog} and {@code RestHistory} say what they mean, and {@code Stores} reaches the files.
 */
package dev.skiff.storage.catalog.rest;
