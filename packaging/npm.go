package main

import (
	"cmp"
	"encoding/json"
	"runtime"
)

type manifest struct {
	Name        string   `json:"name"`
	Version     string   `json:"version"`
	Description string   `json:"description"`
	License     string   `json:"license"`
	Main        string   `json:"main"`
	Types       string   `json:"types"`
	OS          []string `json:"os"`
	CPU         []string `json:"cpu"`
}

func buildNPM(from source) (string, []byte, error) {
	nodeName := func(goName string) []string {
		return []string{cmp.Or(map[string]string{"windows": "win32", "amd64": "x64"}[goName], goName)}
	}
	description, err := json.MarshalIndent(manifest{
		Name: "fmsql", Version: version, Description: summary, License: "MIT", Main: "index.js", Types: "index.d.ts",
		OS: nodeName(runtime.GOOS), CPU: nodeName(runtime.GOARCH),
	}, "", "  ")
	if err != nil {
		return "", nil, err
	}
	var a archive
	a.add("package/package.json", append(description, '\n'))
	for _, name := range []string{"index.js", "index.d.ts", "README.md"} {
		a.copy("package/"+name, from.file("packaging/node/"+name))
	}
	a.copy("package/"+libraryName(), from.library())
	a.copy("package/LICENSE", from.file("LICENSE"))
	content, err := a.tarball()
	return "fmsql-" + version + ".tgz", content, err
}
