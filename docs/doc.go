// Package docs is the manual. Its tests hold the pages to the code: their commands, links and tables.
package docs
