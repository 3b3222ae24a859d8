// Package mapconformance is one test suite for every reference map in the project:
// refmap, weak and soft, and segmap, fenced and unfenced. It holds only tests.
package mapconformance
