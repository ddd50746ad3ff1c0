package surrogate

import (
	"regexp"
	"strings"
)

// plan is a country's numbering plan, as far as it reserves numbers for fiction.
type plan struct {
	code string
	// trunk is set where a number is dialled with a 0 in front within the country.
	trunk bool
	// atHome matches a number that is written without the code, and looks like the country's.
	atHome *regexp.Regexp
	// mobile matches the start of a mobile number, after any trunk prefix.
	mobile *regexp.Regexp
	// In these ranges # is any digit, and + any but 0.
	fixedRanges, mobileRanges []string
}

// layout compiles a whole spelling, in which _ is any punctuation or none.
func layout(pattern string) *regexp.Regexp {
	return regexp.MustCompile(`^\(?(?:` + strings.ReplaceAll(pattern, "_", `[^0-9]*`) + `)$`)
}

// plans are in the order in which a number with no code is tried.
var plans = []*plan{
	{ // The North American Numbering Plan reserves 555-0100 to 555-0199 in every area.
		code:        "1",
		atHome:      layout(`(1_)?[1-9]\d\d_\d{3}_\d{4}|0\d\d\) ?\d{3}-\d{4}|[2-9]\d\d[ .-]\d{4}`),
		fixedRanges: append(strings.Fields(strings.ReplaceAll(areaCodes, " ", "55501## ")), "55501##"),
	},
	{ // ACMA
		code: "61", trunk: true, atHome: layout(`04\d\d \d{3} \d{3}|0[2378]\)? \d{4} \d{4}`), mobile: regexp.MustCompile(`^4`),
		fixedRanges: strings.Fields("25550#### 35550#### 75550#### 85550#### 27010#### 37010#### 77010#### 87010####"),
		mobileRanges: strings.Fields(`491570006 491570156 491570157 491570158 491570159 491570110 491570313 491570737 491571266
			491571491 491571804 491572549 491572665 491572983 491573770 491573087 491574118 491574632 491575254 491575789
			491576398 491576801 491577426 491577644 491578957 491578148 491578888 491579212 491579760 491579455`),
	},
	{ // PTS
		code: "46", trunk: true, atHome: layout(`0\d{1,3}-\d{2,3} \d{2,3} \d\d`), mobile: regexp.MustCompile(`^7`),
		fixedRanges: strings.Fields("3139006## 4062804## 8465004## 9803192##"), mobileRanges: []string{"7017406+#"},
	},
	{ // ComReg
		code: "353", trunk: true, atHome: layout(`08[35679] \d{3} \d{4}`), fixedRanges: []string{"2091#####"},
	},
	{ // ARCEP
		code: "33", trunk: true, atHome: layout(`0[1-9]([ .-]\d\d){4}|0[1-9]\d{8}`), mobile: regexp.MustCompile(`^[67]`),
		fixedRanges: strings.Fields("19900#### 26191#### 35301#### 46571#### 53649####"), mobileRanges: []string{"63998####"},
	},
	{ // Ofcom
		code: "44", trunk: true, mobile: regexp.MustCompile(`^7`),
		atHome: layout(`07(_\d){9}|02\d\)? ?\d{4} ?\d{4}|0(1[1-9]\d|[238]\d\d)\)? \d{3} \d{4}|01\d{3}\)? \d{3} ?\d{3}|01[1-49]\d{8}`),
		fixedRanges: strings.Fields(`1134960### 1144960### 1154960### 1164960### 1174960### 1184960### 1214960### 1314960###
			1414960### 1514960### 1614960### 1914980### 2079460### 2896496### 2920180### 1632960###`),
		mobileRanges: []string{"7700900###"},
	},
	{ // Bundesnetzagentur
		code: "49", trunk: true, atHome: layout(`01[5-7](_\d){8,9}|0[2-9]\d{1,3}[ /)-]+\d{3}(_\d){2,5}`), mobile: regexp.MustCompile(`^1[5-7]`),
		fixedRanges:  strings.Fields("3023125### 6990009### 4066969### 2214710### 8999998###"),
		mobileRanges: strings.Fields("17139200## 176040690##"),
	},
	{ // Nkom
		code: "47", fixedRanges: []string{"6805####"},
	},
}

// areaCodes are in use in the United States, so that a surrogate passes a tool's
// check of its form. Each is followed by one space.
const areaCodes = "201 202 203 205 206 207 208 209 210 212 213 214 215 216 217 218 219 224 225 228 229 231 234 239 240 248 251 " +
	"252 253 254 256 260 262 267 269 270 276 281 301 302 303 304 305 307 308 309 310 312 313 314 315 316 317 318 319 320 321 " +
	"323 325 330 334 336 337 339 347 351 352 360 361 385 386 401 402 404 405 406 407 408 409 410 412 413 414 415 417 419 423 " +
	"424 425 430 432 434 435 440 443 469 470 475 478 479 480 484 501 502 503 504 505 507 508 509 510 512 513 515 516 517 518 " +
	"520 530 540 541 551 559 561 562 563 567 570 571 573 574 575 580 585 586 601 602 603 605 606 607 608 609 610 612 614 615 " +
	"616 617 618 619 620 623 626 628 630 631 636 641 646 650 651 657 660 661 662 669 678 682 701 702 703 704 706 707 708 712 " +
	"713 714 715 716 717 718 719 720 724 727 731 732 734 737 740 747 754 757 760 763 765 770 772 773 774 775 779 781 785 786 " +
	"801 802 803 804 805 806 808 810 812 813 814 815 816 817 818 828 830 831 832 843 845 847 848 850 856 857 858 859 860 862 " +
	"863 864 865 870 872 878 901 903 904 906 907 908 909 910 912 913 914 915 916 917 918 919 920 925 928 929 931 936 937 940 " +
	"941 947 949 951 952 954 956 970 971 972 973 978 979 980 984 985 989 "
