package datepattern

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/treekit/treekit/catalyst/sqlerr"
)

// Format prints t in its own location.
func (p *Pattern) Format(t time.Time) (string, error) {
	var out strings.Builder
	for _, it := range p.items {
		text := p.format(it, t)
		if text == "" && it.letter == 'z' {
			return "", sqlerr.Unsupported(nil, "printing the name of the time zone %s", t.Location())
		}
		out.WriteString(text)
	}
	return out.String(), nil
}

func (p *Pattern) format(it item, t time.Time) string {
	switch it.letter {
	case 'G':
		return eraNames(it)[min(max(t.Year(), 0), 1)]
	case 'y':
		return p.formatYear(it, t.Year())
	case 'Q', 'q':
		return formatQuarter(it, (int(t.Month())+2)/3)
	case 'M', 'L':
		if it.count > 2 {
			return it.abbreviate(t.Month().String())
		}
		return it.pad(int(t.Month()))
	case 'E':
		return it.abbreviate(t.Weekday().String())
	case 'D', 'd', 'F', 'H', 'h', 'K', 'k', 'm', 's':
		return it.pad(number(it.letter, t))
	case 'a':
		return t.Format("PM")
	case 'S':
		return fmt.Sprintf("%09d", t.Nanosecond())[:it.count]
	case 'V':
		return t.Location().String()
	case 'z':
		return zoneName(t, it.count == 4)
	case 'O', 'X', 'x', 'Z':
		return formatOffset(it, t)
	}
	return it.text
}

// number is the value of a plain numeric field.
func number(letter byte, t time.Time) int {
	switch letter {
	case 'M':
		return int(t.Month())
	case 'D':
		return t.YearDay()
	case 'd':
		return t.Day()
	case 'F':
		return (t.Day()-1)%7 + 1
	case 'H':
		return t.Hour()
	case 'k':
		return (t.Hour()+23)%24 + 1
	case 'K':
		return t.Hour() % 12
	case 'h':
		return (t.Hour()+11)%12 + 1
	case 'm':
		return t.Minute()
	}
	return t.Second()
}

func (p *Pattern) formatYear(it item, year int) string {
	if p.hasEra && year < 1 {
		year = 1 - year
	}
	size := max(year, -year)
	switch {
	case it.count == 2:
		return it.pad(size % 100)
	case year < 0:
		return "-" + it.pad(size)
	case it.count >= 4 && len(strconv.Itoa(year)) > it.count:
		return "+" + it.pad(year)
	}
	return it.pad(year)
}

func formatQuarter(it item, quarter int) string {
	switch it.count {
	case 3:
		return "Q" + strconv.Itoa(quarter)
	case 4:
		return [...]string{"1st", "2nd", "3rd", "4th"}[quarter-1] + " quarter"
	}
	return it.pad(quarter)
}

func formatOffset(it item, t time.Time) string {
	_, seconds := t.Zone()
	rest := ""
	if seconds%60 != 0 { // as in a local mean time
		rest = fmt.Sprintf(":%02d", max(seconds, -seconds)%60)
	}
	if it.isLocalizedOffset() {
		switch offset := t.Format("-07:00") + rest; {
		case seconds == 0:
			return "GMT"
		case it.count == 4:
			return "GMT" + offset
		default:
			return "GMT" + offset[:1] + strings.TrimSuffix(strings.TrimPrefix(offset[1:], "0"), ":00")
		}
	}
	layout := it.offsetLayout()
	if layout[1:] == "07" && seconds%3600 != 0 {
		layout += "00"
	}
	switch it.count {
	case 4:
		return t.Format(layout) + strings.TrimPrefix(rest, ":")
	case 5:
		return t.Format(layout) + rest
	default:
		return t.Format(layout)
	}
}

func (it item) isLocalizedOffset() bool {
	return it.letter == 'O' || it.letter == 'Z' && it.count == 4
}

// offsetLayout is the Go layout of a run of X, x or Z.
func (it item) offsetLayout() string {
	digits := [...]string{"07", "0700", "07:00", "0700", "07:00"}[it.count-1]
	switch {
	case it.letter == 'Z' && it.count < 4:
		return "-0700"
	case it.letter == 'x':
		return "-" + digits
	}
	return "Z" + digits
}

func eraNames(it item) []string {
	if it.count == 4 {
		return []string{"Before Christ", "Anno Domini"}
	}
	return []string{"BC", "AD"}
}

func (it item) pad(n int) string {
	digits := strconv.Itoa(n)
	return strings.Repeat("0", max(it.count-len(digits), 0)) + digits
}

func (it item) abbreviate(name string) string {
	if it.count < 4 {
		return name[:3]
	}
	return name
}
