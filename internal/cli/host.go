package cli

import (
	"cmp"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/fencebench/fencebench/internal/measure/host"
	"github.com/fencebench/fencebench/internal/report"
	"github.com/fencebench/fencebench/internal/report/document"
	"github.com/fencebench/fencebench/internal/results"
)

func (a *app) hostCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "host", Short: "Show the CPU, its caches, the chosen kernels, the error of cycles and sources of noise", Args: cobra.NoArgs}
	format := formatFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		model := struct {
			Facts    []results.Fact `json:"facts"`
			Warnings []string       `json:"warnings"`
			Chains   []host.Chain   `json:"chains,omitempty"`
		}{host.Facts(a.experiments), host.Warnings(a.experiments), host.Chains()}
		t := document.Table{Columns: []document.Column{{Title: "Fact"}, {Title: "Value"}}}
		for _, f := range model.Facts {
			t.Add(f.Key, report.Readable(f))
		}
		var d document.Document
		d.Table(t)
		d.Append(chainTable(model.Chains))
		d.List(model.Warnings...)
		return write(cmd.OutOrStdout(), format.value, d, model)
	}
	return cmd
}

func chainTable(chains []host.Chain) (d document.Document) {
	t, doubt := document.NewTable("Chain of known length", "Cycles", "Measured", "Error"), ""
	for _, c := range chains {
		t.Add(c.Name, fmt.Sprint(c.Known), fmt.Sprintf("%.2f", c.Measured), fmt.Sprintf("%+.2f%%", 100*(c.Measured/c.Known-1)))
		doubt = cmp.Or(doubt, c.NotExact)
	}
	if d.Table(t); doubt != "" {
		d.Paragraphf("These cycles are not exact: %s.", doubt)
	}
	return d
}
